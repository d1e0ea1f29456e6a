# Model-written. The people are invented, and each was written to show one Big Five trait.
voices:
  Tara:
    trait: openness
    habits: ["socho zara, {}", "ek idea hai, {}", "{}, kuch naya hoga"]
  Kabir:
    trait: conscientiousness
    habits: ["note kar lo, {}", "plan ke hisaab se, {}", "{}, no excuses"]
  Bunty:
    trait: extraversion
    habits: ["oye hoye! {}", "arre bhai log! {}", "{} full masti!"]
  Meher:
    trait: agreeableness
    habits: ["koi baat nahi ji, {}", "haan ji, {}", "{}, sab khush rahein bas"]
  Nikhil:
    trait: neuroticism
    habits: ["hey bhagwan, {}", "uff yaar, {}", "{} mujhe tension ho rahi hai"]

topics:
  - openers:
      - aaj dinner mein kya banayein?
      - bhookh lagi hai, dinner ka kya scene hai?
      - dinner ghar pe banayein ya order karein?
    Tara:
      - aaj dinner mein korean khichdi try karte hain
      - dinner ke liye maine aam wali pasta ki recipe sochi hai
    Kabir:
      - dinner theek aath baje hoga, sabzi maine kaat di hai
      - is hafte ka dinner menu fridge pe laga hua hai
    Bunty:
      - dinner pe poori building ko bulao, biryani meri taraf se!
      - dinner ke liye dhabe chalo, wahan sab mere dost hain!
    Meher:
      - jo sabko pasand ho wahi dinner main bana deti hoon
      - aap log aaram karo, dinner ke bartan main dho dungi
    Nikhil:
      - bahar ka dinner khake pet kharab ho gaya toh?
      - dinner banate waqt gas leak ho gayi toh kya hoga?
  - openers:
      - weekend pe trip pe chalein?
      - lambi chhutti aa rahi hai, trip plan karein?
      - trip ke liye pahad ya beach?
    Tara:
      - trip pe bina map ke kisi anjaan gaon chalte hain
      - is trip mein purani gufaon ki paintings dekhni hain
    Kabir:
      - trip ka budget aur tickets aaj raat tak final karo
      - trip ki packing list maine sabko mail kar di hai
    Bunty:
      - goa trip pakki, raat bhar beach pe nachenge!
      - trip pe bees log aur le chalo, bus bhar denge!
    Meher:
      - trip pe window seat aap le lena, main beech mein baith jaungi
      - trip ke liye sabke theple main pack kar dungi
    Nikhil:
      - trip pe train chhoot gayi toh hum kahan rahenge?
      - pichhli trip mein mera bag kho gaya tha, phir hua toh?
  - openers:
      - bahar bahut tez baarish ho rahi hai
      - baarish shuru ho gayi, ab kya karein?
      - aaj poore din baarish hone wali hai
    Tara:
      - baarish ki awaaz record karke ek dhun banate hain
      - baarish mein sheher bilkul watercolour painting lagta hai
    Kabir:
      - baarish ka forecast dekh ke maine kapde utaar liye the
      - baarish mein aadha ghanta jaldi niklo aur chhata lo
    Bunty:
      - sab chhat pe aao, baarish mein dance hoga!
      - baarish matlab pakode party, padosiyon ko bhi bulao!
    Meher:
      - baarish mein bheeg gaye hoge, main adrak chai laati hoon
      - baarish tez hai, aap mera chhata le jao
    Nikhil:
      - baarish ka paani ghar mein ghus gaya toh?
      - is baarish mein mujhe pakka bukhar ho jayega na?
  - openers:
      - kal exam hai, taiyari kaisi hai?
      - exam ki date aa gayi hai
      - exam ke liye saath mein padhein?
    Tara:
      - exam ke formulas ko kahani bana ke yaad karte hain
      - exam ke syllabus se bahar wala chapter zyada interesting hai
    Kabir:
      - exam ka syllabus main do baar revise kar chuka hoon
      - exam tak roz subah chhe baje padhai shuru hogi
    Bunty:
      - exam ki group study mere room mein, music ke saath!
      - exam khatam hote hi sabse badi party hogi!
    Meher:
      - exam ke liye mere notes le lo, main samjha bhi dungi
      - aapka exam accha jayega, aapne bahut mehnat ki hai
    Nikhil:
      - exam mein sab bhool gaya toh mera kya hoga?
      - exam ke darr se teen raat se soya nahi, fail ho gaya toh?
  - openers:
      - aaj raat movie dekhein?
      - nayi movie aayi hai, kaun chalega?
      - movie night ke liye kya lagayein?
    Tara:
      - koi purani irani movie dekhte hain, bina subtitles ke
      - movie dekhne se accha apni short film banate hain
    Kabir:
      - movie nau baje hai, seats maine book kar li hain
      - pehle kaam khatam karo, movie uske baad hogi
    Bunty:
      - movie mein hero ki entry pe seeti main bajaunga!
      - movie ke liye poori row book karo, gang aa rahi hai!
    Meher:
      - movie aap chun lo, mujhe sab acchi lagti hain
      - movie ke liye sabka popcorn main le aati hoon
    Nikhil:
      - movie horror nikli toh main raat ko kaise sounga?
      - movie hall ki bheed mein phone chori ho gaya toh?
  - openers:
      - landlord ne rent badha diya hai
      - is mahine ka rent kab dena hai?
      - rent ke liye landlord ka phone aaya tha
    Tara:
      - rent ke badle landlord ki deewar pe mural bana dete hain
      - rent chhodo, ek saal houseboat mein reh ke dekhte hain
    Kabir:
      - rent ka hisaab sheet mein hai, pehli tareekh tak bhej do
      - rent ki har receipt maine file mein rakhi hai
    Bunty:
      - rent ki baat main karunga, landlord apna yaar hai!
      - do dost aur bula lo, rent aadha aur raunak double!
    Meher:
      - rent kam pad raha ho toh aapka hissa main de dungi
      - rent ki baat pyaar se karenge, uncle dil ke acche hain
    Nikhil:
      - rent late hua aur usne ghar se nikaal diya toh?
      - itna rent dene ke baad mere paas kya bachega?
  - openers:
      - aaj shaam ko cricket match hai
      - match kahan dekhenge?
      - sunday ko society ka match khelna hai kya?
    Tara:
      - aaj match ulte haath se khel ke dekhte hain
      - match ki commentary shayari mein karte hain
    Kabir:
      - match saat baje hai, batting order maine likh liya hai
      - match se pehle bees minute warm up zaroori hai
    Bunty:
      - match pe dhol leke aaunga, har chhakke pe bhangra!
      - match badi screen pe lagao, poora mohalla dekhega!
    Meher:
      - match koi bhi jeete, dono team acchi hain
      - match mein pehle batting aap kar lo, main fielding kar lungi
    Nikhil:
      - match ka last over mujhse dekha nahi jayega, haar gaye toh?
      - match mein ball mere chashme pe lag gayi toh?
  - openers:
      - wifi phir se band ho gaya
      - kisi ka wifi chal raha hai kya?
      - wifi itna slow kyun hai aaj?
    Tara:
      - wifi ke bina aaj chitthiyan likh ke dekhte hain
      - wifi ke liye patile se antenna banate hain
    Kabir:
      - wifi ki complaint maine subah hi likhwa di thi
      - wifi router band karo aur tees second baad chalao
    Bunty:
      - wifi gaya toh kya hua, antakshari shuru karo!
      - wifi ke bahane padosiyon ke ghar mehfil jamate hain!
    Meher:
      - wifi aane tak aap mera hotspot le lo
      - wifi wale bhaiya ko daantna mat, woh koshish kar rahe hain
    Nikhil:
      - wifi meeting ke beech gaya toh boss kya sochega?
      - kahin hamara wifi kisi ne hack toh nahi kar liya?
